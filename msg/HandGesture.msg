# What one hand is doing in one frame. Metres, in the header's frame: the depth camera's optical frame.

uint8 SIDE_LEFT=1
uint8 SIDE_RIGHT=2

std_msgs/Header header               # The depth image's.
uint32 id                            # As in HandSkeleton.
uint8 side
float32 pinch                        # 0 with the tips of thumb and index finger apart, to 1 with them touching.
float32 grab                         # 0 for a flat hand, to 1 for a fist.
bool[5] straight                     # Thumb to little finger.
geometry_msgs/Point ray_origin       # The index finger's tip.
geometry_msgs/Vector3 ray_direction  # Of length 1: from the index finger's knuckle through its tip.
string name                          # open, fist, point, pinch, thumbs_up, victory, ok, a recorded one, or empty.
uint8 number_sign                    # 1 to 10, or 0 for none.
