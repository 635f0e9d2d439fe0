# Internal: may change in any release. Mirrors hand_tracker.frame.ColorView, without distortion.

uint32 width
uint32 height
float64[4] intrinsics       # The crop's fx, fy, cx, cy.
float64[16] depth_to_color  # Row by row.
uint8[] rgb                 # Row by row.
