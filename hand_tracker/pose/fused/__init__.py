"""`method: fused`: `unified`, and MediaPipe's landmark network where there is colour."""
