#pragma once

// A body is its position, and its mass in w.
__device__ inline void add_pull(float4 on, float4 by,
                                float3 &sum) {
  constexpr float SOFTENING = 1e-4f;
  float x = by.x - on.x;
  float y = by.y - on.y;
  float z = by.z - on.z;
  float r = rsqrtf(x * x + y * y + z * z + SOFTENING);
  float pull = by.w * r * r * r;
  sum.x += x * pull;
  sum.y += y * pull;
  sum.z += z * pull;
}
