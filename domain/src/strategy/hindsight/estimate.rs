//! A mean of samples, and how far off it may be.

/// The mean of some samples.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    count: u32,
    sum: f64,
    squares: f64,
}

impl Estimate {
    pub(super) fn add(&mut self, sample: f64) {
        self.count += 1;
        self.sum += sample;
        self.squares += sample * sample;
    }

    pub(super) const fn count(self) -> u32 {
        self.count
    }

    /// The sum of the squared distances from the mean.
    pub(super) fn scatter(self) -> f64 {
        (self.squares - self.sum * self.mean()).max(0.0)
    }

    pub(crate) fn mean(self) -> f64 {
        self.sum / f64::from(self.count.max(1))
    }

    /// The standard error of the mean.
    pub(crate) fn error(self) -> f64 {
        let count = f64::from(self.count.max(2));
        (self.scatter() / (count - 1.0) / count).sqrt()
    }
}

impl FromIterator<f64> for Estimate {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut estimate = Self::default();
        for sample in samples {
            estimate.add(sample);
        }
        estimate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_the_standard_error_of_the_mean() {
        let estimate = Estimate::from_iter([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]);
        assert_eq!(format!("{:.4} {:.4}", estimate.mean(), estimate.error()), "5.0000 0.7559");
    }
}
