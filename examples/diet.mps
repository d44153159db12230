* Two foods must give enough energy and protein within a budget. They cannot.
NAME          DIET
ROWS
 N  TASTE
 G  ENERGY
 G  PROTEIN
 L  BUDGET
COLUMNS
    OATS      ENERGY             3.9   PROTEIN           0.17
    OATS      BUDGET             0.2   TASTE                1
    BEANS     ENERGY             3.4   PROTEIN           0.21
    BEANS     BUDGET             0.3   TASTE                2
RHS
    NEEDS     ENERGY            2000   PROTEIN            100
    NEEDS     BUDGET             110
BOUNDS
 UP PANTRY    OATS               400
ENDATA
