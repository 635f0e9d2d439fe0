# Something that a hand began or ceased to do. Every start is followed by exactly one end.

uint8 SIDE_LEFT=1
uint8 SIDE_RIGHT=2

string KIND_PINCH=pinch
string KIND_GRAB=grab
string KIND_GESTURE=gesture
string KIND_NUMBER=number

std_msgs/Header header        # The depth image's; the last one's if the camera has stopped.
uint32 id                     # As in HandSkeleton.
uint8 side
string kind
string name                   # The gesture's name, the number as text, or the kind again.
bool started                  # False for an end.
bool lost                     # It ended because the hand or the camera was lost, and not by the user's choice.
geometry_msgs/Point position  # Between the pinching tips for a pinch, and otherwise the palm.
