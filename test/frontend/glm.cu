// REQUIRES: glm
// RUN: %verify --checks=cuda-out-of-bounds,cuda-execution-space %s
// RUN: %verify --checks=cuda-out-of-bounds,cuda-execution-space --no-toolkit %s
// As a project's own copy, where no error is passed over.
// RUN: rm -rf %t && mkdir -p %t && cp -r /usr/include/glm %t
// RUN: %verify --checks=cuda-out-of-bounds,cuda-execution-space %s -- -I%t -std=c++20 -DGLM_FORCE_SWIZZLE
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/ext.hpp>
#include <glm/glm.hpp>

struct Ray {
  glm::vec3 origin, direction;
};
__constant__ glm::vec3 light;

template <int N> __global__ void shade(Ray *rays, glm::mat4 view) {
  __shared__ glm::vec3 normals[N];
  Ray ray;
  ray = rays[threadIdx.x];
  normals[threadIdx.x] = glm::normalize(glm::vec3(view * glm::vec4(ray.direction, 0))); // quiet
  __syncthreads();
  rays[threadIdx.x].direction.x = normals[threadIdx.x + 1].x * glm::length(light); // error: past the end
}
void launch(Ray *rays) { shade<32><<<1, 32>>>(rays, glm::translate(glm::mat4(1), glm::vec3(1))); }
