// A game with a variable of every kind, none of which it reports. Up jumps, X removes the player,
// and W leaves a wild pointer in its place. It runs as a process and as a library.

#include <retap/retap.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

// NOLINTBEGIN(misc-non-private-member-variables-in-classes,modernize-avoid-c-arrays)
namespace game {

enum class Mood : std::int8_t { sulking = -1, calm, jumping };
enum Ammo { bullets, shells };

struct Point {
  float x;
  float y;
};

struct Named {
  virtual ~Named() = default;
  const char* name = "hero";
};

struct Body {
  Point place{0.1F, 0};
};

class Player : public Body, public virtual Named {
 public:
  void jump() {
    ++jumps;
    mood = Mood::jumping;
  }
  void update(float seconds, Point wind);
  __attribute__((noinline)) void hurt(int damage) { health -= damage; }
  __attribute__((noinline)) void hurt(const char* trap) {
    health -= static_cast<int>(std::strlen(trap));
  }

  int health = 100;
  int jumps = 0;
  Mood mood = Mood::sulking;
  unsigned flags : 3 = 5;
  int lean : 5 = -7;
  bool is_alive = true;
  union {
    std::uint16_t coins = 65'535;
    char letter;
  };
  static int made;
  static constexpr int kMostJumps = 9;
};

int Player::made = 3;

__attribute__((noinline)) void Player::update(float seconds, Point wind) {
  place.x += wind.y * seconds;
}

struct Scene {
  struct Secrets;
  std::unique_ptr<Player> player = std::make_unique<Player>();
  std::shared_ptr<Point> goal = std::make_shared<Point>(Point{7, 8});
  std::vector<Point> path{{1, 2}, {3, 4}};
  std::array<std::int16_t, 3> scores{-1, -2, -3};
  std::string title = "a title that is too long to fit inside its string";
  Secrets* secrets = nullptr;
};

struct Scene::Secrets {
  int found = 4;
};

Scene* current = nullptr;
Player* watched = nullptr;
int speed = 1;

}  // namespace game

namespace menu {
int speed = 2;
}

int ammo[2][3] = {{1, 2, 3}, {4, 5, 6}};
int made = -1;
int weapon = 1;
game::Ammo last_ammo = game::shells;
char level[4] = {'e', '1', 'm', '1'};
double gravity = -9.81;
long double precise = 2.5L;
std::uint64_t checksum = 18'446'744'073'709'551'557U;
std::atomic<int> frames = 0;
thread_local int per_thread = 0;
// NOLINTEND(misc-non-private-member-variables-in-classes,modernize-avoid-c-arrays)

namespace {

template <typename Item>
void add(Item item) {
  [[maybe_unused]] static volatile Item latest;
  latest = item;
}

__attribute__((noinline)) int next_ticket() {
  static int tickets = 40;
  return ++tickets;
}

void play() {
  game::Scene scene;
  game::Scene::Secrets secrets;
  scene.secrets = &secrets;
  game::current = &scene;
  game::watched = scene.player.get();
  for (retap_frame frame{}; retap_next_frame(&frame) != 0; ++frames) {
    const retap_input* input = retap_pull(frame.time_us);
    if (retap_started(input, "remove") != 0) game::watched = nullptr;
    if (retap_started(input, "spoil") != 0)
      std::memset(static_cast<void*>(&game::watched), 0x70, 5);
    if (retap_started(input, "jump") != 0) {
      scene.player->jump();
      scene.player->hurt(next_ticket() - 31);
      scene.player->hurt(scene.player->name);
      scene.path.push_back({5, 6});
      weapon = 7;
      add(game::Player::kMostJumps);
    }
    add(frame.index);
    scene.player->update(static_cast<float>(frame.length_us) / 1e6F,
                         {static_cast<float>(weapon), static_cast<float>(gravity * 0) + 2});
  }
  game::current = nullptr;
}

const retap_game menagerie{
    .bindings =
        "bind = [{action = 'jump', control = 'key.up'}, {action = 'remove', control = 'key.x'}, "
        "{action = 'spoil', control = 'key.w'}]",
    .play = play};

}  // namespace

RETAP_LIBRARY(menagerie)

int main() {
  if (retap_connect(&menagerie) != 0) play();
}
