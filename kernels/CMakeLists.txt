assay_library(kernels . PUBLIC assay_nvidia_headers CUDA::cudart_static)
# The CPU references must round each operation as the GPU does, and they are on the path to every verdict.
target_compile_options(assay_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O3;-ffp-contract=off>")
