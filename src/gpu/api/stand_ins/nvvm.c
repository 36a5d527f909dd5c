// NVVM, the library with which Numba compiles. Its first call is refused by name, with the error
// status that makes a caller give up.
#define EXPORTED __attribute__((visibility("default")))

enum { NVVM_ERROR_PROGRAM_CREATION_FAILURE = 2 };

// In gpu/api/driver/hosts.c.
const char *warplabRefuseNvvm(void);

EXPORTED const char *nvvmGetErrorString(void) { return warplabRefuseNvvm(); }

#define REFUSE(name)                                                                               \
  EXPORTED int name(void) {                                                                        \
    warplabRefuseNvvm();                                                                           \
    return NVVM_ERROR_PROGRAM_CREATION_FAILURE;                                                    \
  }
REFUSE(nvvmVersion)
REFUSE(nvvmIRVersion)
REFUSE(nvvmCreateProgram)
REFUSE(nvvmDestroyProgram)
REFUSE(nvvmAddModuleToProgram)
REFUSE(nvvmLazyAddModuleToProgram)
REFUSE(nvvmVerifyProgram)
REFUSE(nvvmCompileProgram)
REFUSE(nvvmGetCompiledResultSize)
REFUSE(nvvmGetCompiledResult)
REFUSE(nvvmGetProgramLogSize)
REFUSE(nvvmGetProgramLog)
