add_subdirectory(driver)
add_subdirectory(cli)
add_subdirectory(fix)
add_subdirectory(report)
