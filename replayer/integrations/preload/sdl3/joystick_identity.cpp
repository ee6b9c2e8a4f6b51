// A virtual joystick has the name and ids of the take's device. What SDL would still give away is
// answered here: its GUID, version and type, and the mappings that go by its GUID.

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

/// The functions' answer for a joystick of the run's is `from_model`'s.
template <auto from_model, auto... functions>
void answer_from_model(Sdl& sdl) {
  ((sdl.*functions =
        [](auto device) {
          const runtime::Joystick* joystick = joystick_of(device);
          const auto own = (real.*functions)(device);
          return joystick != nullptr ? from_model(joystick->model, own) : own;
        }),
   ...);
}

using Model = runtime::JoystickModel;

Guid guid_of(const Model& model, Guid /*own*/) { return model.guid; }
std::uint16_t version_of(const Model& model, std::uint16_t /*own*/) {
  return model.description.version;
}
int type_of(const Model& model, int /*own*/) { return model.type; }
bool is_virtual(const Model& model, bool /*own*/) { return model.is_anonymous; }

char* mapping_of(const Model& model, char* own) {
  if (own != nullptr) std::ranges::copy(runtime::guid_text(model.guid), own);
  return own;
}

std::string find_mapping(const std::string& guid) {
  char* found = real.GetGamepadMappingForGUID(real.StringToGUID(guid.c_str()));
  std::string line = found != nullptr ? found : "";
  real.free(found);
  return line;
}

template <auto... functions>
void note_mappings_of(Sdl& sdl) {
  ((sdl.*functions =
        [](auto... arguments) {
          const int result = (real.*functions)(arguments...);
          if (result >= 0) runtime::note_game_mappings();
          return result;
        }),
   ...);
}

}  // namespace

void replace_joystick_identities(Sdl& sdl, Backend& backend) {
  backend.add_mapping = [](const std::string& line) { real.AddGamepadMapping(line.c_str()); };
  backend.find_mapping = find_mapping;

  answer_from_model<guid_of, &Sdl::GetJoystickGUID, &Sdl::GetJoystickGUIDForID,
                    &Sdl::GetGamepadGUIDForID>(sdl);
  answer_from_model<version_of, &Sdl::GetJoystickProductVersion,
                    &Sdl::GetJoystickProductVersionForID, &Sdl::GetGamepadProductVersion,
                    &Sdl::GetGamepadProductVersionForID>(sdl);
  answer_from_model<type_of, &Sdl::GetJoystickType, &Sdl::GetJoystickTypeForID>(sdl);
  answer_from_model<is_virtual, &Sdl::IsJoystickVirtual>(sdl);
  answer_from_model<mapping_of, &Sdl::GetGamepadMapping, &Sdl::GetGamepadMappingForID>(sdl);
  note_mappings_of<&Sdl::AddGamepadMapping, &Sdl::AddGamepadMappingsFromIO,
                   &Sdl::AddGamepadMappingsFromFile>(sdl);
}

}  // namespace retap::preload::sdl3
