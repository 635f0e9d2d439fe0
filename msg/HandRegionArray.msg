# Internal: may change in any release. One per depth frame, from segmentation_node to pose_node.

std_msgs/Header header
HandRegion[] regions
