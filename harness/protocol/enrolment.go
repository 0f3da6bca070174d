package protocol

import "earmark/harness/internal/base/slice"

// Enrolment parts the takes for a model that is to be kept: as the protocol does where it names its
// training sessions, and otherwise by [Roster.HoldOut]. Attacks play no part. Every user does, with
// one draw of train_takes.
func (s Settings) Enrolment(all *Roster, seed int) ([]Member, error) {
	s.Users, s.UserFolds = 0, 0
	r, _, err := s.honest(all)
	if err != nil {
		return nil, err
	}
	split := Split{Kind: "enrolment"}
	if scheme, ok := s.Type.Value.(interface{ bySession() *sessions }); ok && scheme.bySession().Train != nil {
		splits, err := scheme.bySession().Splits(r, seed, 1)
		if err != nil {
			return nil, err
		}
		split = splits[0]
	} else {
		for user, takes := range r.TakesOf {
			split.Members = append(split.Members, r.HoldOut(user, takes))
		}
	}
	drawn, err := s.draw(r, split, seed, 1)
	return slice.Map(drawn.members, func(m drawnMember) Member {
		m.All = m.learnable
		return m.Member
	}), err
}
