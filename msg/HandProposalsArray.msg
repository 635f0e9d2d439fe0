# Internal: may change in any release. One per depth frame, from pose_node to tracking_node.

std_msgs/Header header
HandProposals[] proposals
