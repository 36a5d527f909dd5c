#include "tool/toolchain/refusal.h"

#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/map.h"
#include "base/pattern.h"
#include "channel/paths.h"
#include "tool/toolchain/build.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/messages.h"

#define CCCL_HEADERS "thrust/* cub/* cuda/* nv/*"

// Each list is shell patterns with spaces between them.
static const struct {
  const char *name, *headers, *identifiers;
} features[] = {
    {"this part of cuBLAS", "cublas*.h hipblas* rocblas*",
     "*blas[A-Z]*_64 cublas*_v2 *blas[ADINR]*Ex *blasS[cw]*Ex *blasC[oh]*Ex *blas?syrk?* "
     "*blas?herkx* "
     "*blas?t[pr]tt[pr] *blas?geqrf* *blas?gels* *blas*Grouped* *blas?gemm3m?* *blas[HT]S*gemv* "
     "cublasXt?[a-fh-z][a-z][a-z]* cublasXt*Cpu* cublasXt*Boards cublas*Logger* cublas*SmCount* "
     "cublas*Emulation* cublasLtMatrixTransform* "
     "cublasLtMatmulAlgo[CI]* cublasLtMatmulAlgoGetIds CUBLASLT_ORDER_COL[34]* CUBLASLT_ALGO_* "
     "CUBLASLT_*_SCALE_[PM]* CUBLASLT_*AMAX* CUBLASLT_*FAST_ACCUM CUBLASLT_*ALPHA_DEVICE*"},
    {"this part of cuRAND", "curand*.h hiprand* rocrand*",
     "*rand*[mM]tgp32* *randStateScrambled* *randGenerateChar *randGenerateShort "
     "*randGenerate*Half *rand*Binomial*"},
    {"cuDNN", "cudnn*.h miopen/*", "cudnn[A-Z]*"},
    {"this part of cuFFT", "cufft*.h hipfft* rocfft*",
     "hipfftCallback* hipfftXt* cufftJIT* cufftXt[GQ]* cufftXtSet[CJW]* "
     "cufftXtExecDescriptor?2[RD] cufftXtExecDescriptor[RD]2? cufft*Property*"},
    {"this part of cuSPARSE", "cusparse*.h hipsparse* rocsparse*",
     "*sparse*[bB]sr* *sparseSpG* *sparseSpSM* *sparseSpSV_update* *sparseSDDMM* *sparse*SpV[eV]* "
     "*sparse?csr[cgs]* *sparse?csric* *sparse*numericBoost "
     "*sparse*[cC]sr2csc* *sparse?g[tp]sv* *sparse*[hH]yb* *sparse*Ell* *sparse?prune* "
     "*sparseX*sort* *sparse*StridedBatch *sparseSpMatGetAttribute *sparse?etMatFillMode "
     "*sparse?etMatDiagType *sparse[A-Z]*Info* csr[!i]*Info_t csric*Info_t bsr*Info_t *sparseAxpby "
     "*sparseGather "
     "*sparseScatter"},
    {"cuSOLVER", "cusolver*.h hipsolver* rocsolver*", "cusolver[A-Z]*"},
    {"NPP", "npp*.h", ""},
    {"NCCL", "nccl.h rccl*", ""},
    {"NVML", "nvml.h", ""},
    {"nvJPEG", "nvjpeg.h", ""},
    {"this part of hipCUB, and rocPRIM", "hipcub/* rocprim/*", ""},
    {"this part of libcu++", "nvfunctional cuda_awbarrier.h", ""},
    {"8-bit and narrower floats", "cuda_fp[468].h* hip/hip_fp[468].h", "__nv_fp[468]*"},
    {"rocWMMA", "rocwmma/*", ""},
    {"tensor-core products of single bits and 4-bit integers", "", "bmma_sync"},
    {REFUSAL_AMD_CODE, "", "__builtin_amdgcn_* __ockl_* __ocml_* __hip_ds_* __hip_move_dpp*"},
    {"AMD's extensions to HIP", "hip/hip_ext.h hip/hip_hcc.h hsa/* rocm_smi/* amd_smi/*",
     "hipExt[A-Z]* hipStreamWaitValue* hipStreamWriteValue* hipMemAdvise*CoarseGrain"},
    {"NVIDIA's libraries for intermediate code", "nvJitLink.h nvFatbin.h nvvm.h nvPTXCompiler.h",
     ""},
    {"this part of NVTX", "nvToolsExt*.h nvtx3/*",
     "nvtxNameCu* nvtxDomainResource* nvtxDomainSync*"},
    {"the interfaces for profilers", "cupti*.h roctracer/* rocprofiler*", ""},
    {"sharing memory with Vulkan, Direct3D, EGL or VDPAU", "cuda_*_interop.h cudaGL.h cudaEGL.h",
     "cudaGraphicsD3D* cudaGraphicsEGL* cudaGraphicsVDPAU* cudaEGL* *ExternalMemory* "
     "*ExternalSemaphore*"},
    {"this part of textures and arrays", "",
     "texCubemap*Grad *ResourceViewDesc *ResViewFormat* *Array*Sparse* *ArrayGetPlane "
     "*ArrayDeferredMapping *ArrayGetMemoryRequirements "
     "cudaChannelFormatKind[NSU]*[0-9]* *GetMappedMipmappedArray"},
    {"memory shared between processes", "", "cudaIpc* hipIpc*"},
    {"one launch that spans several GPUs", "", "*MultiDevice* *multi_grid*"},
    {"clusters of blocks", "", "cuda*Cluster* this_cluster cluster_group"},
    {"this part of the runtime API", "",
     "cudaMemRange* hipMemRange* cudaMem*Batch* cudaMemPool*port* cudaLibrary* "
     "hip*UserObject* cudaGetDriverEntry* "
     "cudaLogs*"},
    {"this part of the driver API", "cudaTypedefs.h",
     "CUtensorMap* CUgreen* CUgraph[A-Z]* CUmulticast* CUexternal* CUDA_*_PARAMS* CU_* cuCtx[A-Z]* "
     "cuDevice[A-Z]* cuModule[A-Z]* cuMem[A-Z]* cuMemcpy* cuLaunch[A-Z]* cuStream[A-Z]* "
     "cuFunc[A-Z]* "
     "cuGraph* cuTensorMap* cuGreen* cuMulticast* cuMipmapped* cuOccupancy* cuLibrary* hipDrv*"},
};

static const char VENDOR_LIBRARIES[] =
    "cuda cudart* cudadevrt cublas* curand* cudnn* cufft* cusparse* cusolver* culibos npp* nccl "
    "nvrtc* nvToolsExt nvidia-ml amdhip64 hipblas* hiprand hipfft hiprtc rocblas rocrand roctx64 "
    "nvvm nvfatbin* cupti* nvJitLink* nvjpeg* nvtx3interop hipsparse hipsolver rocfft rocsparse "
    "MIOpen rccl";

bool refusal_is_vendor_library(const char *name) { return pattern_matches(VENDOR_LIBRARIES, name); }

static const char *find_feature(const char *word, bool is_header) {
  for (size_t i = 0; word && i < COUNT_OF(features); i++)
    if (pattern_matches(is_header ? features[i].headers : features[i].identifiers, word))
      return features[i].name;
  return NULL;
}

// Debian installs the vendors' headers among the system's own, where only their names tell.
static const char *system_header_name(const char *path) {
  static const char *const folders[] = {"/usr/include/", "/usr/local/include/"};
  for (size_t i = 0; i < COUNT_OF(folders); i++)
    if (text_starts_with(path, folders[i])) return path + strlen(folders[i]);
  return NULL;
}

bool refusal_is_vendor_folder(Arena *arena, const char *folder) {
  const char *path = path_resolve(arena, folder);
  for (; path && strcmp(path, "/") != 0; path = path_folder(arena, path)) {
    const char *name = system_header_name(path_join(arena, path, ""));
    if (name && !*name) return false;
    if (file_exists(path_join(arena, path, "crt/host_config.h")) ||
        file_exists(path_join(arena, path, "hip/amd_detail")))
      return true;
  }
  return false;
}

const char *refusal_of(Arena *arena, const char *place, const char *feature, const char *cause) {
  return arena_format(arena,
                      "%s%serror: the virtual GPU does not support %s (%s)\n"
                      "help: on a machine with a card, run this program with `--gpu real`\n",
                      place, *place ? ": " : "", feature, cause);
}

// Setup goes on without CCCL where it cannot be fetched.
static const char *refuse_missing_cccl(Arena *arena, const char *place, const char *header) {
  if (!header || !pattern_matches(CCCL_HEADERS, header) ||
      file_is_folder(install_path(arena, INSTALL_CCCL_FOLDER)))
    return NULL;
  return arena_format(arena,
                      "%s%serror: this warplab was built without Thrust, CUB and libcu++ (%s)\n"
                      "help: run scripts/setup again, where PyPI and conda-forge can be reached\n",
                      place, *place ? ": " : "", header);
}

static const char *refuse_missing_mpi(Arena *arena, const char *place) {
  return arena_format(arena,
                      "%s%serror: this program needs MPI, whose header was not found (mpi.h)\n"
                      "help: install MPI, as with `sudo apt install libopenmpi-dev`, and build "
                      "with `nvcc -ccbin mpicxx` or with MPI's -I and -l flags\n",
                      place, *place ? ": " : "");
}

static const char *refuse_missing_opengl(Arena *arena, const char *place, const char *header) {
  return arena_format(arena,
                      "%s%serror: this program needs OpenGL, whose header was not found (%s)\n"
                      "help: install it, as with `sudo apt install freeglut3-dev libglew-dev "
                      "libglfw3-dev`, and link with `-lglut -lGL` or their like\n",
                      place, *place ? ": " : "", header);
}

// Among the system's headers, a toolkit's are links to it, or else carry its licence.
static bool is_vendors(Arena *arena, const char *path, Map *cleared_folders) {
  const char *real = path_resolve(arena, path), *name = system_header_name(path);
  if (!real) return false;
  const char *folder = path_folder(arena, real);
  if (!map_get_name(cleared_folders, folder) && refusal_is_vendor_folder(arena, folder))
    return true;
  map_put_name(cleared_folders, folder, cleared_folders);
  if (!name) return false;
  if (find_feature(name, true) || pattern_matches("crt/* hip/* " CCCL_HEADERS, name)) return true;
  const char *text = strchr(name, '/') ? NULL : file_read(arena, path, NULL, NULL);
  return text && strstr(text, "NVIDIA") && strcasestr(text, "proprietary");
}

static const char *refuse_header(Arena *arena, const char *place, const char *path) {
  const char *absent = refuse_missing_cccl(arena, place, system_header_name(path));
  if (absent) return absent;
  for (const char *tail = path; tail; tail = strchr(tail, '/')) {
    const char *feature = find_feature(tail += *tail == '/', true);
    if (feature) return refusal_of(arena, place, feature, tail);
  }
  return refusal_of(arena, place, "the headers of a vendor's toolkit", path);
}

// "a.cu:3" for the first of the user's lines that includes the header, or "".
static const char *find_include(Arena *arena, const Strings *files, const char *header) {
  const char *pattern = arena_format(arena, "*#*include*[<\"/]%s[>\"]*", path_name(header));
  for (size_t i = 0; i < files->count; i++) {
    if (text_starts_with(files->items[i], "/usr/")) continue;
    char *rest = paths_read_source(arena, files->items[i]);
    for (unsigned number = 1; rest; number++)
      if (fnmatch(pattern, strsep(&rest, "\n"), 0) == 0)
        return arena_format(arena, "%s:%u", files->items[i], number);
  }
  return "";
}

const char *refusal_from_headers(Arena *arena, const Strings *files) {
  Map cleared_folders = {0};
  const char *refusal = NULL;
  for (const char **path = files->items; path && *path && !refusal; path++)
    if (is_vendors(arena, *path, &cleared_folders))
      refusal = refuse_header(arena, find_include(arena, files, *path), *path);
  map_free(&cleared_folders);
  return refusal;
}

// The quoted word that follows `phrase` in the line, or NULL.
static const char *quoted_after(Arena *arena, const char *line, const char *phrase) {
  const char *found = strstr(line, phrase);
  if (!found || !(found = strpbrk(found, "'`"))) return NULL;
  return arena_string(arena, found + 1, strcspn(found + 1, "'("));
}

// The name in clang's or gcc's message on a header that is not there, or NULL.
static const char *missing_header(Arena *arena, const char *line) {
  static const char FATAL[] = "fatal error: ";
  const char *name = strstr(line, FATAL), *end = strstr(line, ": No such file");
  if (name && end && end > (name += strlen(FATAL)))
    return arena_string(arena, name, (size_t)(end - name));
  return strstr(line, "' file not found") ? quoted_after(arena, line, "error: ") : NULL;
}

static const char *refuse_error(Arena *arena, const char *place, const char *line) {
  static const char *const missing[] = {"undeclared identifier '", "unknown type name '",
                                        "no template named '",     "incomplete type '",
                                        "undefined reference to ", "no member named '"};
  const char *header = missing_header(arena, line);
  // A header of warplab's that only stands in the way of a vendor's includes this in its turn.
  if (header && text_starts_with(header, "unsupported/")) header = path_name(header);
  const char *feature = find_feature(header, true),
             *absent = refuse_missing_cccl(arena, place, header);
  if (absent) return absent;
  if (feature) return refusal_of(arena, place, feature, header);
  if (header && !strcmp(header, "mpi.h")) return refuse_missing_mpi(arena, place);
  if (header && pattern_matches("GL/* GLFW/*", header))
    return refuse_missing_opengl(arena, place, header);
  // AMD's assembly takes its operands in vector, scalar and accumulator registers.
  if (pattern_matches("*invalid?*put?constraint?'[vsa]'* *invalid?*put?constraint?'[=+]*[vsa]'*",
                      line))
    return refusal_of(arena, place, REFUSAL_AMD_CODE, "inline assembly");
  // gcc puts the name first.
  if (pattern_matches("*not?declared* *not?been?declared* *not?name?a?type* *'?undeclared*",
                      line)) {
    const char *word = quoted_after(arena, line, "error: ");
    if (word && (feature = find_feature(word, false)))
      return refusal_of(arena, place, feature, word);
  }
  for (size_t i = 0; i < COUNT_OF(missing); i++) {
    const char *word = quoted_after(arena, line, missing[i]);
    if ((feature = find_feature(word, false))) return refusal_of(arena, place, feature, word);
  }
  // Thrust's own host functions launch kernels. An `operator()` would be the user's mistake.
  if (pattern_matches("*/thrust/system/cuda/*to?__host__?function*", line) &&
      !strstr(line, "function 'operator"))
    return refusal_of(arena, place, "dynamic parallelism",
                      "`thrust::device` in device code, where `thrust::seq` works");
  if (strstr(line, "kernel launch from __device__") ||
      pattern_matches("*reference?to?__global__?function*in?__[gd]* "
                      "*__cudaPushCallConfiguration'?in?__[gd]*",
                      line))
    return refusal_of(arena, place, "dynamic parallelism",
                      "a launch from device code in HIP, or from a function that is also __host__");
  return NULL;
}

// `place` is the last line of the user's own that led here.
static const char *refuse_line(Arena *arena, const char *line, const char **place) {
  static const char INCLUDED[] = "In file included from ";
  bool is_include = text_starts_with(line, INCLUDED);
  const char *error = strstr(line, "error: ");
  if (*line == ' ' || (!is_include && !error && !strstr(line, "undefined reference"))) return NULL;
  if (is_include) line += strlen(INCLUDED);
  size_t file = strcspn(line, ":"), end = file + strspn(line + file, ":0123456789");
  if (end > file + 1) {
    const char *path = arena_string(arena, line, file);
    Map cleared_folders = {0};
    bool is_refused = is_vendors(arena, path, &cleared_folders);
    map_free(&cleared_folders);
    if (is_refused) return refuse_header(arena, *place, path);
    bool is_users = !system_header_name(path) &&
                    !pattern_matches("*/share/warplab/* */warplab/toolkit/*", path);
    if (is_users) *place = arena_string(arena, line, end - (line[end - 1] == ':'));
  }
  return is_include ? NULL : refuse_error(arena, *place, line);
}

// Vulkan's header comes first. If it is missing, installing it would not help a program that goes
// on to share its memory with CUDA.
static const char *refuse_interoperability(Arena *arena, const char *messages) {
  if (!pattern_matches("*fatal?error:?*GLFW/* *fatal?error:?*vulkan/*", messages)) return NULL;
  for (char *rest = arena_format(arena, "%s", messages); rest;) {
    const char *line = strsep(&rest, "\n"), *from = strstr(line, " from ");
    if (from) line = from + strlen(" from ");
    const char *path = arena_string(arena, line, strcspn(line, ":"));
    const char *text = build_accepts(path) ? file_read(arena, path, NULL, NULL) : NULL;
    if (text && strstr(text, "ImportExternalMemory"))
      return refusal_of(arena, path, find_feature("cudaEGL.h", true), "external memory");
  }
  return NULL;
}

const char *refusal_from_messages(Arena *arena, const char *messages) {
  const char *place = "", *refusal = NULL;
  char *rest = messages_plain(arena, messages);
  rest = text_replace(arena, text_replace(arena, rest, "\u2018", "'"), "\u2019", "'");
  refusal = refuse_interoperability(arena, rest);
  for (const char *line; !refusal && (line = strsep(&rest, "\n"));)
    refusal = refuse_line(arena, line, &place);
  return refusal;
}
