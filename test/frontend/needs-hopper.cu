// With no architecture named, a file that needs clusters is parsed for one that has them.
// RUN: warplint --format=json %s | FileCheck %s
// CHECK: "status": "complete"
// CHECK: parsed for sm_90a, as its code needs
// CHECK: "arch": "sm_90a"
// RUN: warplint --format=json %s -- -arch=sm_80 | FileCheck %s --check-prefix=NAMED
// NAMED: "status": "partial"
__global__ void __cluster_dims__(2, 1, 1) paired() {}
