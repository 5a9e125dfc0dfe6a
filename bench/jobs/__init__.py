"""One module for each group of measurements, with a main(bench) function."""
