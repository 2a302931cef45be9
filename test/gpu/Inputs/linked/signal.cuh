// A program whose faults each have their cause in one file and their effect in another.
#pragma once

float *makeSamples(int count);
void silence(float *samples, int count);
__global__ void amplify(float *samples, float gain);
