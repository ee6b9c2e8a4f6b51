retap_tests(compare LINKS retap::analyses NEEDS retap)

# So that the compiler's warnings and the linter see the game of the story.
add_library(story_game MODULE ../../fixtures/story/hop.c)
target_link_libraries(story_game PRIVATE retap::c)
