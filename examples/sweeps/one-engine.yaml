description: |
  One engine for three workloads
  The least engine that keeps ResNet-50, GNMT and DLRM each within 2% of its best time, and how near
  that design is to a cliff.
scenario: ace-resnet50
vary:
  job:
    ResNet-50: {workload: {model: resnet50-table}}
    GNMT: {workload: {model: gnmt}}
    DLRM: {workload: {model: dlrm}}
  machine.endpoint.sram: {from: 256 KiB, to: 4 MiB, times: 2}
  machine.endpoint.fsms: [4, 8, 12, 16, 24]
  machine.endpoint.alus: [1, 2, 4]
size: {across: job, by: worst, within: 2%, least: engine_area_mm2}
