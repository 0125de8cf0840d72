configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(run-on.in run-on @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)

# The unit tests, the Level Zero driver, and the programs that some lit tests need.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
