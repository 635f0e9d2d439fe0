# Every hand in one depth frame, oldest track first.

std_msgs/Header header  # The depth image's.
HandSkeleton[] hands
