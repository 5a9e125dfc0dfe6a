"""Measures sonde against its peers. docs/performance.md has the method and the figures."""
