from packcore.dodo import *
