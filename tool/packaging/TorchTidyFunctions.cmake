# The functions that find_package(TorchTidy) gives. docs/cmake.md describes them.
cmake_policy(VERSION 3.20)

function(_torch_tidy_refuse_leftovers function)
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function}: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  elseif(DEFINED ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${function}: no value after ${ARG_KEYWORDS_MISSING_VALUES}")
  endif()
endfunction()

# torch_tidy_add_header(NAME CLASS class MODELS file... [OUTPUT path] [ONLY member...])
function(torch_tidy_add_header name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "CLASS;OUTPUT" "MODELS;ONLY")
  _torch_tidy_refuse_leftovers(torch_tidy_add_header)
  if(NOT DEFINED ARG_CLASS OR NOT DEFINED ARG_MODELS)
    message(FATAL_ERROR "torch_tidy_add_header(${name}) needs CLASS and MODELS")
  endif()
  if(NOT DEFINED ARG_OUTPUT)
    set(ARG_OUTPUT "${name}.h")
  elseif(IS_ABSOLUTE "${ARG_OUTPUT}")
    message(FATAL_ERROR "torch_tidy_add_header(${name}): OUTPUT is the path that "
                        "#include gives, so it must be relative")
  endif()
  set(models "")
  foreach(model IN LISTS ARG_MODELS)
    cmake_path(ABSOLUTE_PATH model NORMALIZE)
    list(APPEND models "${model}")
  endforeach()
  list(TRANSFORM ARG_ONLY PREPEND "--only=")

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/torch-tidy/${name}")
  add_custom_command(OUTPUT "${folder}/${ARG_OUTPUT}"
    COMMAND TorchTidy::torch-tidy model header ${models} "--class=${ARG_CLASS}"
            ${ARG_ONLY} "--output=${folder}/${ARG_OUTPUT}"
    DEPENDS ${models} TorchTidy::torch-tidy
    COMMENT "Generating ${ARG_OUTPUT}" VERBATIM)
  add_library(${name} INTERFACE "${folder}/${ARG_OUTPUT}")
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_compile_features(${name} INTERFACE cxx_std_17)
  set_property(GLOBAL APPEND PROPERTY TORCH_TIDY_HEADERS ${name})
  _torch_tidy_link_checks()
endfunction()

# torch_tidy_add_check(NAME [ALL] [DEPENDS target...] [OPTIONS argument...])
function(torch_tidy_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "" "DEPENDS;OPTIONS")
  _torch_tidy_refuse_leftovers(torch_tidy_add_check)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    message(FATAL_ERROR "torch_tidy_add_check(${name}) reads compile_commands.json: "
                        "set(CMAKE_EXPORT_COMPILE_COMMANDS ON) before adding targets")
  endif()
  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND TorchTidy::torch-tidy check -p "${CMAKE_BINARY_DIR}" ${ARG_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Running torch-tidy" USES_TERMINAL VERBATIM)
  if(DEFINED ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  set_property(GLOBAL APPEND PROPERTY TORCH_TIDY_CHECKS ${name})
  _torch_tidy_link_checks()
endfunction()

# A check parses the generated headers, whichever of the two was added first.
function(_torch_tidy_link_checks)
  get_property(headers GLOBAL PROPERTY TORCH_TIDY_HEADERS)
  get_property(checks GLOBAL PROPERTY TORCH_TIDY_CHECKS)
  foreach(check IN LISTS checks)
    foreach(header IN LISTS headers)
      add_dependencies(${check} ${header})
    endforeach()
  endforeach()
endfunction()
