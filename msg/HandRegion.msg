# Internal: may change in any release. Mirrors hand_tracker.segmentation.region.Region.

uint64 id
uint32 width
uint32 height
float64[4] intrinsics  # The crop's fx, fy, cx, cy.
uint16[] depth_mm      # Row by row.
float64[3] center
float64 log_odds
uint8[] blocked        # Row by row, eight pixels to a byte; empty if none is.
uint8[] surroundings   # Row by row.
ColorCrop[<=1] color
