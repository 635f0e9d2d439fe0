"""Joint names, the kinematic chain and its limits."""
