package classifier

// OfVectors is a [Classifier] that needs one vector for each take, so that a plan can refuse frames before any work.
type OfVectors interface{ NeedsVectors() }

// NeedsVectors implements [OfVectors].
func (*Template) NeedsVectors() {}

// NeedsVectors implements [OfVectors].
func (*PLDA) NeedsVectors() {}

// NeedsVectors implements [OfVectors].
func (*StudentT) NeedsVectors() {}
