package follow

import (
	"context"
)

// A Destination is where news is told.
type Destination interface {
	// Tell delivers the news in a result, in order. It calls begin before it starts to deliver any up to
	// and including one, and stops if that fails. Calling begin also says that all news of the
	// earlier calls has arrived.
	Tell(ctx context.Context, result *Result, begin func(last *News) error) error
}

// A TellFunc is a [Destination] that takes one piece of news at a time.
type TellFunc func(ctx context.Context, news *News) error

// Tell implements [Destination].
func (tell TellFunc) Tell(ctx context.Context, result *Result, begin func(*News) error) error {
	for _, news := range result.News {
		if err := begin(news); err != nil {
			return err
		}
		if err := tell(ctx, news); err != nil {
			return err
		}
	}
	return nil
}

// deliver tells a result, and saves the state around each delivery.
//
// No program can deliver a message and record that in one step. So the state says which delivery has
// begun, and moves past it only afterwards. If the process is killed in between, the next run tells
// that news again with [News.MaybeRepeated] set. A destination that can see what it has leaves it out.
func (f *follower) deliver(ctx context.Context, result *Result, destination Destination) error {
	arrived := f.state.Next
	begin := func(last *News) error {
		f.state.Next = arrived
		// An interrupt is obeyed between deliveries, where it leaves nothing in doubt.
		if ctx.Err() == nil {
			f.state.Begun = max(f.state.Begun, last.Index+1)
		}
		if err := f.state.save(); err != nil {
			return err
		}
		arrived = last.Index + 1
		return ctx.Err()
	}
	if err := destination.Tell(ctx, result, begin); err != nil {
		return err
	}
	f.state.Next = result.TreeSize
	f.state.Begun = result.TreeSize
	return f.state.save()
}
