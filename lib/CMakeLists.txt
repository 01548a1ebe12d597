add_subdirectory(core)
add_subdirectory(yaml)
add_subdirectory(config)
add_subdirectory(model)

add_subdirectory(analysis)
