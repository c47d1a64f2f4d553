//! Repeated measurements of one thing.

/// Measurements in rising order. Every figure of an empty sample is NaN, which meets no target.
#[derive(Clone, Default)]
pub(crate) struct Sample(Vec<f64>);

impl Sample {
    pub(crate) fn add(&mut self, value: f64) {
        self.0.insert(self.0.partition_point(|&it| it < value), value);
    }

    /// The least value that `percent` of the sample does not exceed.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        self.at((self.0.len() * percent).div_ceil(100).saturating_sub(1))
    }

    pub(crate) fn median(&self) -> f64 {
        f64::midpoint(self.percentile(50), self.at(self.0.len() / 2))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    fn at(&self, index: usize) -> f64 {
        self.0.get(index).copied().unwrap_or(f64::NAN)
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

#[expect(clippy::cast_precision_loss, reason = "no count here comes near 2^53")]
pub(crate) fn float(count: usize) -> f64 {
    count as f64
}

pub(crate) fn millis_since(start: std::time::Instant) -> f64 {
    1e3 * start.elapsed().as_secs_f64()
}
