"""Pages, handouts and figures. Pictures are for looking; every value stated in them is exact."""
