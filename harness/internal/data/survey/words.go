package survey

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// Keywords say what follows them. Those of one or two letters are weak signs, as "p" may be a person or a phrase.
var (
	userKeywords = strings.Fields(`user usr subject subj sub speaker spkr spk talker participant person people actor
		typist listener patient volunteer student client voter proband sujet sujeto usuario locutor locuteur hablante
		sprecher name userid uid pid id sp p u`)
	sessionKeywords = strings.Fields(`session sess ses day week visit round fit fitting placement sitting sesion sesión
		seance séance sessão sessione sitzung dia jour tag s d`)
	takeKeywords = strings.Fields(`take rep repetition trial sample utt utterance rec record recording clip attempt try
		segment seg chunk part audio file track number no t r`)
	// Content can stand in for the session; a condition cannot, as one take may have been stored under several.
	contentKeywords   = strings.Fields(`phrase sentence word digit text password passphrase command key task emotion`)
	conditionKeywords = strings.Fields(`mic microphone channel ch device phone room snr noise distance position pos
		posture condition cond ear side speed group`)
)

var unit = regexp.MustCompile(`(?i)^ ?(s|sec|ms|min|db|k|hz|khz|cm|m|deg|bit|kbps)$`)

// givenNames are common ones from many countries. A few of them tell a list of people from a list of other words.
var givenNames = strings.Fields(`aaron abdul adam aditya ahmad ahmed aisha akira alan alberto alex alexander alexei ali
	alice alicia amir amit amy ana andrea andreas andrew ann anna anne anthony antonio arjun ben bo bob brian bruno
	carl carla carlos carol carmen catherine charles charlie chen chloe chris christian claire clara dan dana daniel
	dave david deepak diana diego dmitri elena elizabeth ella emily emma eric erik erin ethan eva eve fatima felix
	fernando francesco frank gabriel george giulia grace hamza hana hannah hans hassan heidi helen henry hiroshi hugo
	ian ibrahim igor irina isabel ivan jack jacob jakob james jan jane jason javier jean jennifer jessica jim joao joe
	john jon jonas jorge jose joseph juan judy julia julie jun kate kenji kevin kim laura lea lee leo li lily lin linda
	lisa liu luca lucas lucy luis lukas luke manuel marco maria marie mario mark marta martin mary matt matthew max
	mehmet mei mia michael miguel mike min minh mohamed mohammad mohammed muhammad mustafa nadia natalia neha nguyen
	nick nicolas nina noah olga oliver olivia omar oscar pablo patrick paul paula pedro peter pierre piotr pooja priya
	rachel rahul raj ravi richard robert rohan rosa ryan sam samuel sara sarah sebastian sergei simon sofia sophie
	stefan steve susan theo thomas tim tom victor wang wei william yang yuki yusuf zhang zoe`)

// topic is what an ordinary word, which is nobody's name, speaks of.
type topic string

const (
	training  topic = "training"
	tested    topic = "testing"
	occasion  topic = "occasion"
	content   topic = "content"
	condition topic = "condition"
	attack    topic = "attack"
	gender    topic = "gender"
	filing    topic = "filing"
)

var vocabulary = map[topic]string{
	training: `train training trainset enrol enroll enrolment enrollment enrolled enrolling register registration
		registered signup reference references ref gallery template templates`,
	tested: `test tests testing testset eval evaluation dev development val valid validation verify verification
		verif probe probes query login auth authentication predict`,
	occasion: `mon tue wed thu fri sat monday tuesday wednesday thursday friday saturday sunday morning noon afternoon
		evening night first second third before after pre post old new baseline followup retest january february march
		july september october november december session day week`,
	content: `zero one two three four five six seven eight nine ten yes no up down on off go stop start open close lock
		unlock hello hi hey ok okay good bye the a my me is door gate light access password passphrase phrase sentence
		word words digit digits number numbers vowel vowels read reading free fixed spontaneous text dependent
		independent command angry anger happy sad neutral calm fear fearful disgust surprise surprised bored cough
		breath breathing laugh sing singing hum humming count counting space enter english hindi chinese french german
		spanish arabic`,
	condition: `echo voice speech clean noisy noise quiet silent silence loud soft normal whisper shout fast slow
		high low short long near far left right front back top bottom inner outer indoor outdoor inside outside office
		home street car cafe lab room studio babble white pink music reverb pitch stretch volume speed shift original
		orig raw processed filtered denoised enhanced trimmed normalized normalised augmented aug mono stereo mic
		microphone phone mobile iphone android laptop tablet headset earbud earbuds headphone watch bone air chirp
		sweep tone walk walking run running sit sitting stand standing still jog jogging lying chew chewing talk
		talking rest typing tap mask barefoot shoes wood carpet db khz hz genuine real bonafide live human north south
		east west healthy control child children adult adults pixel galaxy`,
	attack: `attack attacks spoof spoofed spoofing replay replayed fake deepfake clone cloned cloning tts synthetic
		synthesized mimic mimicry imitation forgery forged impostor imposter impostors imposters`,
	gender: `male males female females man men woman women boy boys girl girls`,
	filing: `data dataset set audio audios wav wavs flac mp sound sounds file files recording recordings record rec
		sample samples clip clips output input copy final backup temp tmp misc other others unknown background extra
		all full take trial`,
}

var topicOfWord = func() map[string]topic {
	topics := map[string]topic{}
	for topic, words := range vocabulary {
		for word := range strings.FieldsSeq(words) {
			topics[word] = topic
		}
	}
	return topics
}()

// word also parts "trainingData" and "TestSet".
var word = regexp.MustCompile(`\p{Lu}?[\p{Ll}\pM]+|[\pL\pM]+`)

func wordsOf(text string) []string { return slice.Map(word.FindAllString(text, -1), strings.ToLower) }

func hasWord(text string, words []string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(words, word) })
}

func isGivenName(text string) bool { return hasWord(text, givenNames) }

// speaksOf returns a test for whether a text has a word of one of the topics.
func speaksOf(topics ...topic) func(text string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(wordsOf(text), func(word string) bool {
			return slices.Contains(topics, topicOfWord[word])
		})
	}
}

// ordinariness is the share of ordinary words in the average value.
func ordinariness(values []string) (mean float64) {
	for _, value := range values {
		mean += share(wordsOf(value), func(w string) bool { return len(w) > 1 && topicOfWord[w] != "" })
	}
	return mean / float64(len(values))
}

var genderLetter = regexp.MustCompile(`^[mfMF]$`)

// topicOf says what most of the values speak of. Training and testing count as occasions, and attacks as conditions.
func topicOf(values []string) topic {
	switch {
	case share(values, speaksOf(gender)) == 1 && ordinariness(values) == 1,
		share(values, genderLetter.MatchString) == 1:
		return gender
	case ordinariness(values) < 0.5:
		return ""
	case share(values, speaksOf(training, tested, occasion)) > 0.5:
		return occasion
	case share(values, speaksOf(content)) > 0.5:
		return content
	case share(values, speaksOf(condition, attack)) >= 0.5:
		return condition
	}
	return filing
}

// trainingOf returns those of the sessions that are named like "train" or "enrolment", unless all are.
func trainingOf(sessions []string) []string {
	named := slice.Filter(sessions, speaksOf(training))
	if len(named) == len(sessions) {
		return nil
	}
	return named
}

// isNoPerson reports whether a user's name is like "unknown" or "background_noise".
func isNoPerson(name string) bool {
	return ordinariness([]string{name}) == 1 &&
		(speaksOf(filing, attack)(name) || hasWord(name, []string{"noise", "silence", "test", "testing"}))
}
