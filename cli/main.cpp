#include "retap/main.hpp"

#include "fixture_games.hpp"

int main(int argc, char** argv) { return retap::main(argc, argv, fixtures::games()); }
