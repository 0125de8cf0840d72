# The CMake package for users' projects, the documents, and the Debian package.
include(CMakePackageConfigHelpers)

set(package_folder ${PROJECT_BINARY_DIR}/lib/cmake/OmpSpirv)
configure_file(cmake/OmpSpirvConfig.cmake.in ${package_folder}/OmpSpirvConfig.cmake @ONLY)
write_basic_package_version_file(${package_folder}/OmpSpirvConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package_folder} DESTINATION lib/cmake)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/omp-spirv)
install(DIRECTORY docs examples DESTINATION share/doc/omp-spirv)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The omp-spirv maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenMP offload to SPIR-V devices for stock clang")
set(CPACK_PACKAGE_DESCRIPTION "A device linker and runtimes with which one executable runs its
target regions on OpenCL, Level Zero and NVIDIA devices.")
set(CPACK_PACKAGING_INSTALL_PREFIX ${OMP_SPIRV_DEFAULT_PREFIX})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
string(REPLACE N ${LLVM_VERSION_MAJOR} CPACK_DEBIAN_PACKAGE_DEPENDS
       "clang-N, clang-tools-N, libllvmN, libomp-N-dev, lld-N")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "flang-${LLVM_VERSION_MAJOR}, intel-opencl-icd, libze1, liboffload-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
