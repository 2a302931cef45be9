#include "../../torch/pybind.h"
