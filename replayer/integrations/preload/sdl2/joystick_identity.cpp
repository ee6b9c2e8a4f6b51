// A virtual joystick has the name and ids of the take's device. What SDL would still give away is
// answered here: its GUID, version and type, and the mappings that go by its GUID.

#include <bit>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

/// The function's answer for a joystick of the run's is `from_model`'s.
template <auto function, auto from_model>
void answer_from_model(Sdl& sdl) {
  sdl.*function = [](auto device) {
    const runtime::Joystick* joystick = joystick_of(device);
    const auto own = (real.*function)(device);
    return joystick != nullptr ? from_model(joystick->model, own) : own;
  };
}

using Model = runtime::JoystickModel;

SDL_JoystickGUID guid_of(const Model& model, SDL_JoystickGUID /*own*/) {
  return std::bit_cast<SDL_JoystickGUID>(model.guid);
}

Uint16 version_of(const Model& model, Uint16 /*own*/) { return model.description.version; }

SDL_JoystickType type_of(const Model& model, SDL_JoystickType /*own*/) {
  return static_cast<SDL_JoystickType>(model.type);
}

SDL_bool is_virtual(const Model& model, SDL_bool /*own*/) { return sdl_bool(model.is_anonymous); }

SDL_GameControllerType pad_type_of(const Model& model, SDL_GameControllerType own) {
  return own == SDL_CONTROLLER_TYPE_VIRTUAL && !model.is_anonymous ? SDL_CONTROLLER_TYPE_UNKNOWN
                                                                   : own;
}

char* mapping_of(const Model& model, char* own) {
  if (own != nullptr) std::ranges::copy(runtime::guid_text(model.guid), own);
  return own;
}

std::string find_mapping(const std::string& guid) {
  char* found = real.GameControllerMappingForGUID(real.JoystickGetGUIDFromString(guid.c_str()));
  std::string line = found != nullptr ? found : "";
  real.free(found);
  return line;
}

int noting_mappings(int result) {
  if (result >= 0) runtime::note_game_mappings();
  return result;
}

}  // namespace

void replace_joystick_identities(Sdl& sdl, Backend& backend) {
  backend.add_mapping = [](const std::string& line) {
    real.GameControllerAddMapping(line.c_str());
  };
  backend.find_mapping = find_mapping;

  answer_from_model<&Sdl::JoystickGetGUID, guid_of>(sdl);
  answer_from_model<&Sdl::JoystickGetDeviceGUID, guid_of>(sdl);
  answer_from_model<&Sdl::JoystickGetProductVersion, version_of>(sdl);
  answer_from_model<&Sdl::JoystickGetDeviceProductVersion, version_of>(sdl);
  answer_from_model<&Sdl::GameControllerGetProductVersion, version_of>(sdl);
  answer_from_model<&Sdl::JoystickGetType, type_of>(sdl);
  answer_from_model<&Sdl::JoystickGetDeviceType, type_of>(sdl);
  answer_from_model<&Sdl::JoystickIsVirtual, is_virtual>(sdl);
  answer_from_model<&Sdl::GameControllerGetType, pad_type_of>(sdl);
  answer_from_model<&Sdl::GameControllerTypeForIndex, pad_type_of>(sdl);
  answer_from_model<&Sdl::GameControllerMapping, mapping_of>(sdl);
  answer_from_model<&Sdl::GameControllerMappingForDeviceIndex, mapping_of>(sdl);
  sdl.GameControllerAddMapping = [](const char* line) {
    return noting_mappings(real.GameControllerAddMapping(line));
  };
  sdl.GameControllerAddMappingsFromRW = [](SDL_RWops* file, int closes) {
    return noting_mappings(real.GameControllerAddMappingsFromRW(file, closes));
  };
}

}  // namespace retap::preload::sdl2
