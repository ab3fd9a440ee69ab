// A chain of small Thrust transforms: 16K oscillators, with a reduce after every 48 transforms.
#include <thrust/fill.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include "axpy.cuh"
#include "checksum.cuh"
#include "thrust_arm.cuh"
#include "timing.cuh"
#include "workload.cuh"

#ifdef GRAPH
#include "captured_sum.cuh"
#endif

constexpr int STEPS_PER_SAMPLE = 16;
constexpr double TIME_STEP = 0.01;

struct SpringForce {
    __host__ __device__ double operator()(double x) const
    {
        return -x - x * x * x;
    }
};

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {1000, 16 << 10});
    Array<double> position(work.size), velocity(work.size), force(work.size);
    Checksum checksum;
    double sum = 0;

    thrust::sequence(policy(), position.begin(), position.end(), 0.5, 1.0 / work.size);
    thrust::fill(policy(), velocity.begin(), velocity.end(), 0.0);

    auto advance = [&] {
        for (int step = 0; step < STEPS_PER_SAMPLE; step++) {
            thrust::transform(policy(), position.begin(), position.end(), force.begin(),
                              SpringForce());
            axpy(TIME_STEP, force, velocity, velocity);
            axpy(TIME_STEP, velocity, position, position);
        }
    };
#ifdef GRAPH
    CapturedSum next_sample(advance, position);
#else
    auto next_sample = [&] {
        advance();
        return thrust::reduce(policy(), position.begin(), position.end());
    };
#endif

    time_loop(work.iterations, [&](int samples) {
        for (int sample = 0; sample < samples; sample++) {
            sum = next_sample();
            checksum.add(sum);
        }
    });

    checksum.add_device_array(raw(position), work.size);
    std::printf("sum %.17g\n", sum);
    checksum.print();
}
