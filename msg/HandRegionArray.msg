# Internal: may change in any release. One per depth frame, from segmentation_node to pose_node.

std_msgs/Header header
uint64 sequence            # Counts up by one, so that the next node can tell how many it missed.
uint64 epoch               # With the next field, a hand_tracker._util.clock.FrameTime.
float64 seconds
float64[] camera_to_world  # The camera's (4, 4) pose in the fixed frame, row by row; empty without one.
HandRegion[] regions
