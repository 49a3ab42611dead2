# One library a folder. Each may use only those above it.

assay_library(support support PUBLIC fmt::fmt Threads::Threads PRIVATE ${ASSAY_MD_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(assay_support PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")

assay_library(model model PUBLIC assay_support)

assay_library(journal journal PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

assay_library(kernel_log kernel_log PUBLIC assay_model)

assay_library(health health PUBLIC assay_model)

assay_library(limits limits PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

assay_library(node node PUBLIC assay_journal assay_health PRIVATE assay_kernel_log assay_nvidia_headers ${CMAKE_DL_LIBS})

assay_library(verdict verdict PUBLIC assay_model PRIVATE assay_health assay_journal assay_limits)

assay_library(calibrate calibrate PUBLIC assay_model PRIVATE assay_health assay_limits nlohmann_json::nlohmann_json)

assay_library(check check PUBLIC assay_model)

assay_library(cuda cuda PUBLIC assay_check assay_kernels PRIVATE ${ASSAY_NUMA_LIBRARY})

assay_library(workloads workloads PUBLIC assay_cuda)

assay_library(peer peer PUBLIC assay_workloads)

assay_library(burn burn PUBLIC assay_workloads)

assay_library(ipc ipc PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

assay_library(plan plan PUBLIC assay_model PRIVATE assay_check assay_journal assay_limits assay_verdict)

assay_library(supervisor supervisor PUBLIC assay_ipc assay_journal assay_plan assay_reports
              PRIVATE assay_check assay_node assay_verdict)

assay_library(ctest ctest PUBLIC assay_supervisor PRIVATE assay_verdict)

assay_library(prove prove PUBLIC assay_console PRIVATE assay_plan)
