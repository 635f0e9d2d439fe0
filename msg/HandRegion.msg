# Internal: may change in any release. Mirrors hand_tracker.segmentation.region.Region.

uint64 id
uint64 reset_count
uint32 width
uint32 height
float64[4] intrinsics  # The crop's fx, fy, cx, cy.
uint16[] depth_mm      # Row by row.
float64[3] center
float64 odds
