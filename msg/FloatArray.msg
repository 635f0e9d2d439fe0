# Internal: may change in any release. A NumPy array in C order.

uint32[] shape
float32[] values
