// What the declaration of a function tells the models.
#pragma once

#include "cuda/Library.h"

namespace warplint {

/// Which threads a cooperative group has. Sizes are for tiles.
struct GroupShape {
  GroupKind kind = GroupKind::None;
  /// What a tile was cut from.
  GroupKind parentKind = GroupKind::None;
  uint16_t size = 0;
  uint16_t parentSize = 0;
};

/// The part that holds no pointer, and so can lie in a module.
struct CalleeTraits {
  Library library = Library::C;
  /// It may wait for the device, or synchronise threads.
  bool mayOrder = false;
  /// It is of `Library::Other`, and its body is out of sight.
  bool isUnseen = false;
  bool isMethodOfGroup = false;
  /// For cooperative groups, what the types say of the group that it works on, which is its object
  /// or else its first argument, and of the one that it makes.
  GroupShape group;
  GroupShape made;
  /// Its first template argument, if that is a number.
  int32_t number = 0;
};

struct Callee : CalleeTraits {
  /// With its namespaces and class.
  std::string name;
  const Model *model = nullptr;
};

/// Tells apart the parameters of a function that the configuration describes.
enum class ParameterKind : uint8_t { Other, Number, Pointer, PointerPlace, Stream, Event, Status };

} // namespace warplint
