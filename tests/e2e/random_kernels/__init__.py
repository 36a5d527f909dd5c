"""Random kernels that have no race and no undefined behaviour, with what they must compute.

A seed goes in. Out come CUDA source, and its output as numpy computes it for all threads at once.
"""
