"""The molecule workbench, after GHand's 3D-CuBE. It knows the tracker only by its public topics."""
