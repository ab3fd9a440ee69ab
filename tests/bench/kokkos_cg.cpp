// Conjugate gradient on Kokkos: Poisson problems on a 128 x 128 grid, with a fence after every
// parallel_for and two reductions an iteration.
#include <algorithm>
#include <cmath>

#include <Kokkos_Core.hpp>

#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

constexpr int ITERATIONS_PER_PROBLEM = 250;

using Vector = Kokkos::View<double *>;

static double dot(const Vector &a, const Vector &b)
{
    double sum = 0;

    Kokkos::parallel_reduce(
        "dot", a.size(), KOKKOS_LAMBDA(int i, double &part) { part += a(i) * b(i); }, sum);
    return sum;
}

// out = a * x + y
static void axpy(double a, const Vector &x, const Vector &y, const Vector &out)
{
    Kokkos::parallel_for("axpy", out.size(), KOKKOS_LAMBDA(int i) { out(i) = a * x(i) + y(i); });
    Kokkos::fence();
}

static void apply_laplacian(int side, const Vector &v, const Vector &out)
{
    Kokkos::parallel_for(
        "laplacian", out.size(), KOKKOS_LAMBDA(int i) {
            int row = i / side, column = i % side;

            out(i) = 4 * v(i) - (column > 0 ? v(i - 1) : 0) - (column < side - 1 ? v(i + 1) : 0) -
                     (row > 0 ? v(i - side) : 0) - (row < side - 1 ? v(i + side) : 0);
        });
    Kokkos::fence();
}

static void start_problem(int problem, const Vector &x, const Vector &r, const Vector &p)
{
    Kokkos::deep_copy(x, 0.0);
    Kokkos::parallel_for(
        "right-hand side", r.size(),
        KOKKOS_LAMBDA(int i) { r(i) = p(i) = 1 + (i + problem) % 17; });
}

struct Solver {
    int side;
    Vector x, r, p, ap;

    explicit Solver(int side)
        : side(side), x("x", side * side), r("r", side * side), p("p", side * side),
          ap("ap", side * side)
    {
    }

    void solve(int problem, int iterations)
    {
        start_problem(problem, x, r, p);

        double rr = dot(r, r);

        for (int iteration = 0; iteration < iterations && rr > 0; iteration++) {
            apply_laplacian(side, p, ap);
            double alpha = rr / dot(p, ap);
            axpy(alpha, p, x, x);
            axpy(-alpha, ap, r, r);
            double next_rr = dot(r, r);
            axpy(next_rr / rr, p, r, p);
            rr = next_rr;
        }
    }

    double sum_of_solution() const
    {
        auto solution = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
        double sum = 0;

        for (std::size_t i = 0; i < solution.size(); i++)
            sum += solution(i);
        return sum;
    }
};

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv);
    Workload work = parse_workload(argc, argv, {4000, 16 << 10});
    Solver solver(static_cast<int>(std::sqrt(work.size)));
    Checksum checksum;
    int problems = 0;
    double sum = 0;

    time_loop(work.iterations, [&](int iterations) {
        for (; iterations > 0; iterations -= ITERATIONS_PER_PROBLEM) {
            solver.solve(problems++, std::min(iterations, ITERATIONS_PER_PROBLEM));
            sum = solver.sum_of_solution();
            checksum.add(sum);
        }
    });

    std::printf("problems %d\nsum %.17g\n", problems, sum);
    checksum.print();
}
