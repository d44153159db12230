"""scikit-learn's linear classifiers as relaxation methods: what they are given, held exactly."""
