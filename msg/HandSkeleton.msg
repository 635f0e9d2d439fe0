# One tracked hand. Metres, seconds and radians, in the header's frame: the depth camera's optical frame.

uint8 SIDE_UNKNOWN=0  # Never published: it marks a message that nobody filled in.
uint8 SIDE_LEFT=1
uint8 SIDE_RIGHT=2

# Indices into the three per-joint arrays, in MediaPipe's order.
uint8 WRIST=0
uint8 THUMB_CMC=1
uint8 THUMB_MCP=2
uint8 THUMB_IP=3
uint8 THUMB_TIP=4
uint8 INDEX_MCP=5
uint8 INDEX_PIP=6
uint8 INDEX_DIP=7
uint8 INDEX_TIP=8
uint8 MIDDLE_MCP=9
uint8 MIDDLE_PIP=10
uint8 MIDDLE_DIP=11
uint8 MIDDLE_TIP=12
uint8 RING_MCP=13
uint8 RING_PIP=14
uint8 RING_DIP=15
uint8 RING_TIP=16
uint8 LITTLE_MCP=17
uint8 LITTLE_PIP=18
uint8 LITTLE_DIP=19
uint8 LITTLE_TIP=20

std_msgs/Header header             # The depth image's.
uint32 id                          # The same for as long as the hand is followed; never 0.
uint8 side
float32 confidence                 # 0 to 1.
geometry_msgs/Point[21] joints
float32[21] joint_confidence       # 0 to 1.
bool[21] joint_visible             # Seen in the depth image, not inferred.
geometry_msgs/Pose palm            # Midway from wrist to middle knuckle; x toward that knuckle, z out of the back.
geometry_msgs/Twist palm_velocity  # In the header's frame.
float32[] joint_angles             # 21, or empty from a method that has no kinematic hand.
