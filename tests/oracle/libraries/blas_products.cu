// Products of narrow types, the math modes, and cuBLASLt's layouts and epilogues.
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cmath>

#include "arrays.h"

cublasHandle_t h;
cublasLtHandle_t lt;
const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

template <class In, class Out, class Scale, class Compute>
void mixed(const char *name, cudaDataType in, cudaDataType out, Compute compute) {
  const int m = 16, n = 12, k = 8, ld = 16, stride = 256;
  Array<In> A(2 * stride, 1), B(2 * stride, 2);
  Array<Out> C(2 * stride, 3);
  List<In> As(A, stride, 2), Bs(B, stride, 2);
  List<Out> Cs(C, stride, 2);
  Scale alpha = make<Scale>(2), beta = make<Scale>(-1);
  printf("%s", name);
  auto show = [&](int status) { printf(" %d:%g", status, C.sum()), C.reset(); };
  for (auto a : {N, T})
    for (auto b : {N, T})
      show(cublasGemmEx(h, a, b, m, n, k, &alpha, A, in, ld, B, in, ld, &beta, C, out, ld, compute, CUBLAS_GEMM_DEFAULT));
  show(cublasGemmStridedBatchedEx(h, T, N, m, n, k, &alpha, A, in, ld, stride, B, in, ld, stride, &beta, C, out, ld, stride, 2, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  show(cublasGemmBatchedEx(h, T, N, m, n, k, &alpha, (void **)As.device, in, ld, (void **)Bs.device, in, ld, &beta, (void **)Cs.device, out, ld, 2, compute, CUBLAS_GEMM_DEFAULT));
  printf("\n");
}

void halves() {
  const int m = 2056, n = 8, k = 2064; // more than one block of rows, and of terms
  Array<half> A(m * k, 1), B(k * n, 2), C(m * n, 3), D(m * n, 3);
  Array<float> wide(m * n, 3);
  half one = 1.0f, two = 2.0f;
  float alpha = 0.5f, beta = 3;
  int status = cublasSgemmEx(h, N, N, m, n, k, &alpha, A, CUDA_R_16F, m, B, CUDA_R_16F, k, &beta, wide, CUDA_R_32F, m);
  status |= cublasSgemmEx(h, T, T, n, m, k, &alpha, B, CUDA_R_16F, k, A, CUDA_R_16F, m, &beta, D, CUDA_R_16F, n);
  status |= cublasHgemm(h, N, T, 8, 8, 8, &two, A, 8, B, 8, &one, C, 8);
  status |= cublasHgemmStridedBatched(h, N, N, 8, 8, 8, &two, A, 8, 64, B, 8, 64, &one, C + 64, 8, 64, 3);
  printf("halves %d %.9g %.9g %.9g\n", status, wide.sum(), D.sum(), C.sum());
}

// A times the identity shows what is kept of each element of A, in units of 2^-13.
template <class Product> void kept_bits(const char *name, int side, int n, Product product) {
  Array<float> A(side * side), B(side * side), C(side * side);
  const int fractions[] = {1, 4, 5, 12, 7};
  for (int i = 0; i < side * side; i++) {
    A.host[i] = 1 + std::ldexp((float)fractions[i % side % 5], -13);
    B.host[i] = i % (side + 1) == 0;
  }
  A.reset(), B.reset();
  printf("%s %d by %d: %d", name, side, n, product(side, n, A.device, B.device, C.device));
  for (int i = 0; i < 5 && i < side; i++) printf(" %g", std::ldexp(C.fetch()[i] - 1, 13));
  printf("\n");
}

void math_modes() {
  static const float one = 1, zero = 0;
  auto plain = [](int side, int n, float *A, float *B, float *C) {
    return (int)cublasSgemm(h, N, N, side, n, side, &one, A, side, B, side, &zero, C, side);
  };
  for (auto mode : {CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH}) {
    cublasSetMathMode(h, mode);
    printf("mode %d ", mode), kept_bits("Sgemm", 256, 256, plain);
  }
  for (int side : {2, 4, 5, 8, 16, 32, 33, 64, 128, 1024}) kept_bits("TF32", side, side, plain);
  for (int n : {1, 2, 4, 8}) kept_bits("TF32", 256, n, plain);
  cublasSetMathMode(h, CUBLAS_DEFAULT_MATH);
  for (auto compute : {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32})
    for (auto algo : {CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DEFAULT_TENSOR_OP}) {
      printf("compute %d algo %d ", compute, algo);
      kept_bits("GemmEx", 256, 256, [=](int side, int n, float *A, float *B, float *C) {
        return (int)cublasGemmEx(h, N, N, side, n, side, &one, A, CUDA_R_32F, side, B, CUDA_R_32F, side, &zero, C, CUDA_R_32F, side, compute, algo);
      });
    }
}

template <class V> void set(cublasLtMatmulDesc_t to, cublasLtMatmulDescAttributes_t name, V value) {
  if (cublasLtMatmulDescSetAttribute(to, name, &value, sizeof value)) printf("attribute %d fails\n", name);
}

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, bool by_rows, int batch) {
  cublasLtMatrixLayout_t made;
  cublasLtOrder_t order = by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
  int64_t stride = rows * columns;
  cublasLtMatrixLayoutCreate(&made, type, rows, columns, by_rows ? columns : rows);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  return made;
}

// `orders` has a bit for each of A, B and the result that is stored by rows.
template <class E>
void matmul(cudaDataType type, cublasLtEpilogue_t epilogue, cublasOperation_t a, cublasOperation_t b, int orders = 0, int batch = 1) {
  const int m = 128, n = 32, k = 16;
  Array<E> A(m * k * batch, 1, 0.25), B(k * n * batch, 2, 0.5), C(m * n * batch, 3), D(m * n * batch, 4), bias(m, 5), aux(m * n, 6);
  Array<char> workspace(1 << 20);
  cublasLtMatmulDesc_t operation;
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  set(operation, CUBLASLT_MATMUL_DESC_TRANSA, a), set(operation, CUBLASLT_MATMUL_DESC_TRANSB, b);
  set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  if (epilogue & (4 | 16 | 256 | 512)) set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
  if (epilogue & 128) set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.device);
  if (epilogue & 128) set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, (int64_t)m);
  auto of_a = layout(type, a ? k : m, a ? m : k, orders & 1, batch), of_b = layout(type, b ? n : k, b ? k : n, orders & 2, batch),
       of_d = layout(type, m, n, orders & 4, batch);
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulPreferenceCreate(&preference);
  size_t bytes = workspace.host.size();
  cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes);
  cublasLtMatmulHeuristicResult_t choice;
  int count = 0, status = cublasLtMatmulAlgoGetHeuristic(lt, operation, of_a, of_b, of_d, of_d, preference, 1, &choice, &count);
  float alpha = 0.5f, beta = epilogue & 128 && epilogue & (8 | 64) ? 0 : 0.25f;
  if (!status)
    status = cublasLtMatmul(lt, operation, &alpha, A, of_a, B, of_b, &beta, C, of_d, D, of_d, &choice.algo, workspace, bytes, 0);
  double kept = 0;
  if (epilogue & (2 | 8)) { // a bit for each element
    auto bits = aux.fetch();
    for (int i = 0; i < m * n / 8; i++) kept += ((unsigned char *)bits.data())[i] * (1 + scramble(i) % 16);
  } else {
    kept = aux.sum();
  }
  printf("matmul type %d epilogue %d %d%d orders %d batch %d: %d %d %.7g %.7g %.7g\n", type, epilogue, a, b, orders, batch, status, count, D.sum(), bias.sum(), kept);
  for (auto each : {of_a, of_b, of_d}) cublasLtMatrixLayoutDestroy(each);
  cublasLtMatmulPreferenceDestroy(preference), cublasLtMatmulDescDestroy(operation);
}

void graph() {
  Array<float> x(100, 1), y(100, 2), result(1);
  cudaStream_t stream;
  cudaGraph_t captured;
  cudaGraphExec_t exec;
  float alpha = 2;
  cudaStreamCreate(&stream), cublasSetStream(h, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSaxpy(h, 100, &alpha, x, 1, y, 1);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSdot(h, 100, x, 1, y, 1, result);
  cudaStreamEndCapture(stream, &captured);
  alpha = 100;
  printf("graph before %g", y.sum());
  cudaGraphInstantiate(&exec, captured, 0);
  for (int i = 0; i < 3; i++) cudaGraphLaunch(exec, stream);
  printf(" after %g %g\n", y.sum(), result.fetch()[0]);
}

int main() {
  cublasCreate(&h), cublasLtCreate(&lt);
  mixed<half, half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<half, half, float>("half by float", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F, CUDA_R_32F);
  mixed<nv_bfloat16, nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  mixed<nv_bfloat16, float, float>("bfloat16 to float", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  mixed<signed char, int, int>("bytes", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<signed char, float, float>("bytes to float", CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<double, double, double>("double", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  mixed<cuComplex, cuComplex, cuComplex>("complex", CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  halves(), math_modes();
  for (int epilogue : {1, 2, 4, 6, 32, 36, 130, 134, 136, 152, 160, 164, 192, 208})
    matmul<float>(CUDA_R_32F, (cublasLtEpilogue_t)epilogue, N, N);
  for (int epilogue : {4, 6, 134, 136, 152}) matmul<half>(CUDA_R_16F, (cublasLtEpilogue_t)epilogue, T, N);
  matmul<nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BIAS, T, N);
  matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_BGRADA, N, T), matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_BGRADB, N, T);
  matmul<nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BGRADB, N, T);
  for (int orders : {1, 2, 4, 7}) matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, N, T, orders);
  matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_BIAS, N, N, 7), matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_RELU, N, N, 7);
  matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_BIAS, T, N, 0, 3);
  graph();
  return cublasLtDestroy(lt) | cublasDestroy(h);
}
