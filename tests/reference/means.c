/* Weighted means along rows and then down columns: blurs, blocks and changes of size. */
#include "rules.h"

#include <stdlib.h>

void ref_add_weight(ref_weights *weights, int position, double weight)
{
    position = ref_clamp(position, 0, weights->size - 1);
    weights->values[position] += weight;
    weights->total += weight;
    weights->first = position < weights->first ? position : weights->first;
    weights->last = position > weights->last ? position : weights->last;
}

/* `samples` holds `groups` of axis->from runs, each of `run` numbers. It is freed. */
static double *along_axis(double *samples, const ref_axis *axis, size_t groups, size_t run)
{
    double *means = ref_allocate(groups * axis->to * run, sizeof *means);
    double *values = ref_allocate(axis->from, sizeof *values);
    for (int position = 0; position < axis->to; position++) {
        ref_weights weights = {values, axis->from, .first = axis->from};
        axis->weigh(axis, position, &weights);
        for (int i = weights.first; i <= weights.last; i++) {
            double share = values[i] / weights.total;
            values[i] = 0;
            for (size_t group = 0; group < groups; group++)
                for (size_t k = 0; k < run; k++)
                    means[(group * axis->to + position) * run + k] +=
                        share * samples[(group * axis->from + i) * run + k];
        }
    }
    free(values);
    free(samples);
    return means;
}

ref_image ref_weighted_means(const ref_image *input, const ref_axis *across, const ref_axis *down)
{
    ref_image result = ref_image_new(across->to, down->to, input->channels);
    double *samples = ref_allocate(ref_image_bytes(input), sizeof *samples);
    for (size_t i = 0; i < ref_image_bytes(input); i++)
        samples[i] = input->pixels[i];
    samples = along_axis(samples, across, input->height, input->channels);
    samples = along_axis(samples, down, 1, (size_t)result.width * result.channels);
    for (size_t i = 0, bytes = ref_image_bytes(&result); i < bytes; i++)
        result.pixels[i] = ref_round(samples[i]);
    free(samples);
    return result;
}
