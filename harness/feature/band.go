package feature

// BandLimited is implemented by a front end that may leave the highest frequencies out. Recordings
// whose bandwidths differ only above its top can then be compared.
type BandLimited interface {
	// Top returns the highest frequency that counts, in Hz. 0 stands for half the sample rate.
	Top() float64
}

// Top implements [BandLimited].
func (f *FrontEnd) Top() float64 { return f.High }
