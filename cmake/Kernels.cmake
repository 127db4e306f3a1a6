# Compiles each kernel for every back end and precision.
